"""The playground: generated points, and the fit to them as the trees accumulate."""
