"""What the chapters share: notation, data, figures, exercises and the making of the site."""
