"""Tool reports and result tables, turned into the rows of a study."""
