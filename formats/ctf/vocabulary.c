/* CTF 2's words. */
#include "formats/ctf/vocabulary.h"

const char *const ctf2_origins[] = {"packet-header",
                                    "packet-context",
                                    "event-record-header",
                                    "event-record-common-context",
                                    "event-record-specific-context",
                                    "event-record-payload",
                                    NULL};

const char *const ctf2_roles[] = {
    [CTF_ROLE_NONE] = "",
    [CTF_ROLE_MAGIC] = "packet-magic-number",
    [CTF_ROLE_UUID] = "metadata-stream-uuid",
    [CTF_ROLE_STREAM_CLASS] = "data-stream-class-id",
    [CTF_ROLE_STREAM_ID] = "data-stream-id",
    [CTF_ROLE_PACKET_SIZE] = "packet-total-length",
    [CTF_ROLE_CONTENT_SIZE] = "packet-content-length",
    [CTF_ROLE_END_TIME] = "packet-end-default-clock-timestamp",
    [CTF_ROLE_DISCARDED] = "discarded-event-record-counter-snapshot",
    [CTF_ROLE_SEQUENCE] = "packet-sequence-number",
    [CTF_ROLE_CLOCK] = "default-clock-timestamp",
    [CTF_ROLE_EVENT_CLASS] = "event-record-class-id",
    NULL,
};

const char *const ctf2_log_levels[] = {
    "emergency",      "alert",         "critical",     "error",
    "warning",        "notice",        "info",         "debug:system",
    "debug:program",  "debug:process", "debug:module", "debug:unit",
    "debug:function", "debug:line",    "debug",        NULL,
};

const char *const ctf2_level_namespaces[] = {"babeltrace.org,2020", "lttng.org,2009", NULL};
