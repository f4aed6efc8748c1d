page: https://board.example/
before: [{press: I agree}]
button: Search
each: [{field: Profession, options: true}]
split: [Town]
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
