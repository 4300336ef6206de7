"""The files that accompany the documents in a brat directory."""

ANNOTATION_CONFIG_NAME = "annotation.conf"
VISUAL_CONFIG_NAME = "visual.conf"
# Identifies a visual.conf whose display names are the original types and labels. Existing exports have this text.
EXPORT_SIGNATURE = "# The names that scirel reads back."
# A document's `ExportState`, in JSON. Neither brat nor the input finder takes a `.conf` file for a document.
EXPORT_STATE_SUFFIX = ".scirel.conf"
