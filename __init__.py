"""Boostscope: XGBoost one decision at a time, on a real engine."""
