"""The pages of `--report`: what is on them is put together here, and drawn by `templates/report`."""
