"""The Model page: questions to a finished model, whether trained here or brought from elsewhere."""

# What a link says of an imported model. `columns=order` pairs the table's columns by their order,
# and `upto=best` drops the later rounds.
MODEL, COLUMNS, UP_TO = IMPORT_PARAMETERS = "model", "columns", "upto"
