source_check_interval: 1 minute
source_check_timeout: null
