module example.com/payoutd

go 1.22
