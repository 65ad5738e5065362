"""Turning results into text and pictures: table formats, wording and charts."""
