url: ${MAESTRO_SERVE_URL}/?popconfirm
---
- launchApp
- tapOn: Delete
- tapOn: Yes, delete
- assertNotVisible: Invoice 7
- assertVisible: Invoice 8
- tapOn: Delete
- tapOn: Yes, delete
- assertNotVisible: Invoice 8
