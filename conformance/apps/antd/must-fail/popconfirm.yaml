url: ${MAESTRO_SERVE_URL}/?popconfirm
---
- launchApp
- tapOn: Delete
- tapOn: Yes, delete
- assertVisible: Invoice 7 # fails: the server deletes it
