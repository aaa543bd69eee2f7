#!/bin/sh
# Opens a page and clicks: example.sh ADDRESS URL
# The service describes itself by reflection, so grpcurl needs no proto file.
set -eu

grpcurl -plaintext -d @ "$1" retake.v1.BrowserService/Run <<END
{
  "actions": [
    {"launch": {"url": "$2"}},
    {"click": {"target": {"point": {"x": 450, "y": 300}}}},
    {"close": {}}
  ],
  "picture": {"omit_data": true}
}
END
