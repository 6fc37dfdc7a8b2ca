"""Records a run one instruction at a time, for `jglass trace`."""
