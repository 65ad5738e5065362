"""Running the notebooks, and putting their output together as HTML and PDF."""
