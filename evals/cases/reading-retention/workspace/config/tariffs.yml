standard:
  kind: flat
  standing_cents: 48
  cents_per_kwh: 27

saver:
  kind: tiered
  standing_cents: 40
  allowance_kwh: 200
  cents_per_kwh: 24
  excess_cents_per_kwh: 33

drive:
  kind: banded
  standing_cents: 52
  cents_per_kwh: 30
  bands:
    - { from: 0, to: 11, cents_per_kwh: 9 }
    - { from: 32, to: 37, cents_per_kwh: 41 }

rooftop:
  kind: flat
  standing_cents: 48
  cents_per_kwh: 27
  export_cents_per_kwh: 15
