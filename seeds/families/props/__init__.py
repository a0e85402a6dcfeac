"""Scene-setting that several families share. It builds what a task needs, whatever the background has."""
