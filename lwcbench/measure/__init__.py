"""Timing authenticated ciphers on this machine, by the method of Ankele and Ankele (2016)."""
