"""A run is a table with settings. This package describes runs, links to them and trains them."""
