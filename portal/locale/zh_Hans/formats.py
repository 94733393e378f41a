"""Django leaves Chinese numbers ungrouped, and a ceiling of 3000000 tokens is hard to read."""

THOUSAND_SEPARATOR = ","
NUMBER_GROUPING = 3
