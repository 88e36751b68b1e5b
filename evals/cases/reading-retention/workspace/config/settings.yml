ingest:
  max_age_days: 60
  max_slot_wh: 25000

settlement:
  window_days: 180
  # Typical household draw for each three hours of the day, in Wh per slot.
  profile: [90, 80, 190, 150, 150, 260, 340, 180]

invoices:
  issue_day: 3
  due_days: 14
  vat_percent: 5
  correction_months: 14

portal:
  detail_days: 30
