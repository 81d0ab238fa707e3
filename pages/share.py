"""The Share control: a link to the step, and the run as files."""

import streamlit as st

from boostscope.pages.components import component
from boostscope.runs.run import Run
from boostscope.runs.shelves import OFFERED
from boostscope.runs.upload_names import is_upload
from boostscope.wording import messages_in, text


def share_control(run: Run) -> None:
    share = st.popover(text("share.share"), key="share", on_change="rerun")
    if share.open:
        # Imported here so that the first screen does not wait for it.
        from boostscope.exports.downloads import ENDINGS

        name = run.table.name
        data = {
            "words": messages_in("share"),
            "title": run.table.title,
            "is_private": is_upload(name) and name not in OFFERED,
            "endings": ENDINGS,
        }
        with share:
            component("share")(key="share-panel", data=data)
