"""What leaves Boostscope: the offline file, the saved run, the model and the script."""
