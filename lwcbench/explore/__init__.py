"""The two explorers. One interface (web/) shows the model's results, from a file or from a kernel."""
