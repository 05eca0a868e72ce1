"""Read Word files: `package` opens one, `styles` resolves its formatting, `document` walks it."""
