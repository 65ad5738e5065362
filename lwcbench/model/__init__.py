"""Throughput, energy and ranking. Pure and vectorised: no files, no drawing."""
