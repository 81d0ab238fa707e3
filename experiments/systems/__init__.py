"""XGBoost's systems ideas, each measured with the idea on and off."""
