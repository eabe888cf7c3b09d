"""The VGG Image Annotator: versions 1 to 3, as an export, a project or a table."""
