page: https://board.example/
before: [{press: I agree}]
button: Search
# With a fixed first day, the backfill and every later night are one job.
each: [{field: issued_min, dates: {from: 2015-01-01, to: today, until-field: issued_max, days: 366}}]
cap: 100
records: {key: [licence]}
columns:
  licence: {from: Licence}
  name: {from: Name}
  town: {from: Town}
  issued: {from: Issued, type: date}
expect:
  records: {min: 500}
  filled: {licence: 1.0, issued: 0.99}
