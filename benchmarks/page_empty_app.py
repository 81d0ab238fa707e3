"""The least that a Streamlit app can be, to compare start-up times with."""

import streamlit as st

st.text("Ready")
