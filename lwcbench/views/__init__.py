"""The named tables and figures of a report. Each takes a study and a few words."""
