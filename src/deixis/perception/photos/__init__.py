"""Objects in photos and how they look, by pretrained models."""
