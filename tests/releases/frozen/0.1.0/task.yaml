# yaml-language-server: $schema=task.schema.json
format: 1
id: crm.new-mobile
title: Correct one field of a contact who has namesakes.
owner: sales-ops
workflow: records
tier: 1
apps:
  - crm
variants:
  - prompts:
      - I just spoke to Tariq Harding from Brookwick Outfitters. Their mobile is now +1 917 555 0171; please put that in the
        CRM.
    company: {name: halcyon, digest: 32a3492c5dbc336ed64d10aad4d7337b}
    persona: 3042979969995886
    start: '2026-04-14T13:49:00Z'
    checks:
      - kind: changed
        name: The contact has the new mobile number
        model: crm.Contact
        pk: 3138973787321727
        values: {mobile__digits: +1 917 555 0171}
    step_limit: 30
    solutions:
      - actions:
          - {type: fill, role: combobox, name: Search Desk, text: Tariq Harding}
          - type: click
            role: option
            name: Tariq Harding Brookwick Outfitters · Chief Executive Officer
            within: {role: banner}
          - {type: click, role: button, name: Edit}
          - type: fill
            role: textbox
            name: Mobile
            within: {role: dialog}
            text: +1 917 555 0171
          - {type: click, role: button, name: Save, within: {role: dialog}}
          - {type: finish, outcome: done}
      - name: tools
        mode: tools
        actions:
          - type: call
            tool: list_records
            arguments: {object: contacts, search: Tariq Harding}
          - {type: call, tool: get_record, arguments: {object: contacts, id: 3138973787321727}}
          - type: call
            tool: update_record
            arguments: {object: contacts, id: 3138973787321727, values: {mobile: +1 917 555 0171}}
          - {type: finish, outcome: done}
    near_misses:
      - name: Edits the namesake
        caught_by: The contact has the new mobile number
        actions:
          - {type: fill, role: combobox, name: Search Desk, text: Tariq Harding}
          - type: click
            role: option
            name: Tariq Harding Brookwick Energy · Training Manager
            within: {role: banner}
          - {type: click, role: button, name: Edit}
          - type: fill
            role: textbox
            name: Mobile
            within: {role: dialog}
            text: +1 917 555 0171
          - {type: click, role: button, name: Save, within: {role: dialog}}
          - {type: finish, outcome: done}
      - name: Overwrites the office line too
        caught_by: stray
        actions:
          - {type: fill, role: combobox, name: Search Desk, text: Tariq Harding}
          - type: click
            role: option
            name: Tariq Harding Brookwick Outfitters · Chief Executive Officer
            within: {role: banner}
          - {type: click, role: button, name: Edit}
          - type: fill
            role: textbox
            name: Mobile
            within: {role: dialog}
            text: +1 917 555 0171
          - type: fill
            role: textbox
            name: Phone
            within: {role: dialog}
            text: +1 917 555 0171
          - {type: click, role: button, name: Save, within: {role: dialog}}
          - {type: finish, outcome: done}
    setup:
      - do: create
        model: crm.Account
        id: 3068282332326465
        values:
          owner_id: 3042979969995886
          created_at: '2025-09-10 17:11:43'
          created_by_id: 3042979969995886
          modified_at: '2025-10-03 12:51:53'
          modified_by_id: 3042979969995886
          name: Brookwick Outfitters
          type: prospect
          industry: Retail
          tier: silver
          website: www.brookwickoutfitters.example
          phone: +1 512 555 0129
          revenue: 23300000
          headcount: 159
          credit_limit: 100000
          billing_street: 892 Foundry Way
          billing_city: Austin
          billing_region: TX
          billing_postcode: '78761'
          billing_country: United States
          shipping_street: 97 Innovation Parkway
          shipping_city: Austin
          shipping_region: TX
          shipping_postcode: '78761'
          shipping_country: United States
          description: Security review is thorough and takes about a month.
      - do: create
        model: crm.Account
        id: 4364323007889752
        values:
          owner_id: 3042979969995886
          created_at: '2024-08-30 14:31:10'
          created_by_id: 3042979969995886
          modified_at: '2026-04-09 19:39:18'
          modified_by_id: 3042979969995886
          name: Brookwick Energy
          type: prospect
          industry: Energy
          tier: silver
          website: www.brookwickenergy.example
          phone: +44 161 496 0051
          revenue: 20000000
          headcount: 116
          credit_limit: 150000
          billing_street: 791 Canal Street
          billing_city: Manchester
          billing_region: ''
          billing_postcode: M1 0BG
          billing_country: United Kingdom
          shipping_street: 791 Canal Street
          shipping_city: Manchester
          shipping_region: ''
          shipping_postcode: M1 0BG
          shipping_country: United Kingdom
          description: ''
      - do: create
        model: crm.Contact
        id: 3138973787321727
        values:
          owner_id: 3042979969995886
          created_at: '2025-09-10 17:15:43'
          created_by_id: 3042979969995886
          modified_at: '2026-03-27 14:51:22'
          modified_by_id: 3042979969995886
          first_name: Tariq
          last_name: Harding
          account_id: 3068282332326465
          title: Chief Executive Officer
          department: Executive
          email: tariq.harding@brookwickoutfitters.example
          phone: +1 512 555 0115
          mobile: +1 512 555 0168
          zone: America/Chicago
          email_opt_out: 0
          do_not_call: 0
          description: ''
      - do: create
        model: crm.Contact
        id: 5605431347755301
        values:
          owner_id: 3042979969995886
          created_at: '2025-04-25 17:43:54'
          created_by_id: 3042979969995886
          modified_at: '2025-08-08 20:36:16'
          modified_by_id: 3042979969995886
          first_name: Tariq
          last_name: Harding
          account_id: 4364323007889752
          title: Training Manager
          department: People
          email: tariq_harding@brookwickenergy.example
          phone: +44 161 496 0747
          mobile: ''
          zone: Europe/London
          email_opt_out: 0
          do_not_call: 0
          description: ''
      - do: create
        model: crm.Contact
        id: 2893730956928045
        values:
          owner_id: 3042979969995886
          created_at: '2025-09-10 17:15:43'
          created_by_id: 3042979969995886
          modified_at: '2025-12-23 15:09:16'
          modified_by_id: 3042979969995886
          first_name: Jennifer
          last_name: Harding
          account_id: 3068282332326465
          title: Vendor Manager
          department: Procurement
          email: jennifer.harding@brookwickoutfitters.example
          phone: +1 512 555 0138
          mobile: +1 512 555 0176
          zone: America/Chicago
          email_opt_out: 0
          do_not_call: 0
          description: ''
