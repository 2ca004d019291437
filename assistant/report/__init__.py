"""From the Analyst's draft to the report: claims, their checks, and rendering."""
