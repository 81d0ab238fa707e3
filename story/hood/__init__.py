"""Under the hood: why XGBoost is fast, as pictures to step through and experiments to run."""
