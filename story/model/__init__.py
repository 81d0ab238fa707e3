"""The Model page: questions to a finished model, whether trained here or brought from elsewhere."""
