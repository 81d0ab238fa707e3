"""Small pieces of HTML. Streamlit's own labels are Markdown, which would alter a user's names."""

from html import escape


def tag(name: str, content: str, look: str = "", **attributes: str) -> str:
    """`content` is HTML already."""
    attributes |= {"class": look} if look else {}
    written = "".join(
        f' {key.replace("_", "-")}="{escape(value)}"' for key, value in attributes.items()
    )
    return f"<{name}{written}>{content}</{name}>"


def sentence(words: object, look: str = "", role: str = "status") -> str:
    return tag("p", escape(str(words)), look, role=role)


def scrolling_region(content: str, look: str, name: str) -> str:
    """The keyboard can scroll only what takes the focus."""
    return tag("div", content, look, role="region", aria_label=name, tabindex="0")
