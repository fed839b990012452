"""Foods with a label or a barcode: people's own, and products that are looked up."""
