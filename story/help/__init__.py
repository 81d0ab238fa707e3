"""Help where it is needed: the glossary, the tour, and the numbers that do not match."""
