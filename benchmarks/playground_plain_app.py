"""The playground as plain Streamlit would make it: xgboost, a grid prediction, st.plotly_chart."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
import xgboost

from boostscope.datasets import built_in

TREES, CELLS = 50, 100
SETTINGS = {"objective": "binary:logistic", "tree_method": "exact", "max_depth": 3, "nthread": 1}

st.set_page_config(layout="wide")
table = built_in("moons")
penalty = st.session_state["penalty"] = st.session_state.get("penalty", 0) + 1
st.button("Increment")

parts = {"training": table.training, "held out": table.held_out}
evals = [(xgboost.DMatrix(rows.X, rows.y), name.replace(" ", "_")) for name, rows in parts.items()]
losses = {}
model = xgboost.train(
    SETTINGS | {"lambda": penalty},
    evals[0][0],
    TREES,
    evals=evals,
    evals_result=losses,
    verbose_eval=False,
)
X, y = table.training.X, table.training.y
across, up = (np.linspace(column.min(), column.max(), CELLS) for column in X.T)
grid = np.column_stack([axis.ravel() for axis in np.meshgrid(across, up)])
shades = go.Heatmap(x=across, y=up, z=model.inplace_predict(grid).reshape(CELLS, CELLS))
figures = {
    "surface": go.Figure(
        [shades, go.Scatter(x=X[:, 0], y=X[:, 1], mode="markers", marker_color=y)]
    ),
    "losses": go.Figure(
        [go.Scatter(y=curve["logloss"], name=name) for name, curve in losses.items()]
    ),
}
for column, (key, figure) in zip(st.columns([56, 44]), figures.items(), strict=True):
    # `meta` and the table's head let the stopwatch tell which run has been drawn.
    column.plotly_chart(figure.update_layout(meta=f"step {penalty}", height=420), key=key)
st.table({f"step {penalty}": [losses["held_out"]["logloss"][-1]]}, hide_header=False)
