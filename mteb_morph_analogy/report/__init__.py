"""Tables, plots and the HTML page, from stored results and datasets."""
