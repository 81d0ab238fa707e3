"""The visitor's language: the link's, or else the browser's."""

import streamlit as st

from boostscope.runs.links import LANGUAGE_PARAMETER
from boostscope.wording import LANGUAGE, LANGUAGES, language_for, text


def speak_visitors_language() -> None:
    LANGUAGE.set(language_for(st.query_params.get(LANGUAGE_PARAMETER) or st.context.locale))


def chosen_language() -> dict[str, str]:
    """For the next link. One made without a choice opens in each reader's own language."""
    return {LANGUAGE_PARAMETER: LANGUAGE.get()} if LANGUAGE_PARAMETER in st.query_params else {}


def mark_language() -> None:
    """Screen readers choose their voice by it, and browsers the shapes of Chinese characters."""
    marking = f"<script>document.documentElement.lang = '{LANGUAGE.get()}'</script>"
    st.html(f'<i class="page-language"></i>{marking}', unsafe_allow_javascript=True)


def language_switch() -> None:
    other = next(language for language in LANGUAGES if language != LANGUAGE.get())

    def switch() -> None:
        st.query_params[LANGUAGE_PARAMETER] = other
        # The browser knows a menu's choice by its label. Set anew, it is sent with the new one.
        for key, value in st.session_state.items():
            if type(value) in (str, int, float):
                st.session_state[key] = value

    mark_language()
    st.button(text("page.other_language"), key="language", type="tertiary", on_click=switch)
