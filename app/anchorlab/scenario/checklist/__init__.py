"""A folder of cases for a person to judge, and its results."""
