"""A rerun that was on its way when the page changed still calls the old page's callbacks."""

from streamlit.testing.v1 import AppTest


def late_callbacks():
    import streamlit as st

    from boostscope.pages import address

    st.session_state[address.PAGE] = "data"
    address.change_settings({"eta": 0.1})


def test_they_do_nothing():
    app = AppTest.from_function(late_callbacks, default_timeout=60).run()
    assert not app.exception
    assert not app.query_params
