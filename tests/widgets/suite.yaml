# Every test must pass. A text such as "status=[paid]" is the state that the page prints.
# Those tagged `timed` are also in benches/peers/playwright/widgets.spec.js.
name: Real widgets
tests:
  - name: Ant Design's Input takes text
    tags: [antd-form, timed]
    steps:
      - Go to /antd-form.html
      - Verify "Customer" is empty
      - Fill "Customer" with "Ada"
      - Verify "Customer" has value "Ada"
      - Verify "customer=[Ada]" is visible
      - Clear "Customer"
      - Verify "Customer" is empty
  - name: Ant Design's Select takes an option
    tags: [antd-form, timed]
    steps:
      - Go to /antd-form.html
      - Verify "Status" is empty
      - Select "Paid" from "Status"
      - Verify "Status" has value "Paid"
      - Verify "status=[paid]" is visible
  - name: Ant Design's Select changes its option
    tags: [antd-form]
    steps:
      - Go to /antd-form.html
      - Select "Paid" from "Status"
      - Select "Draft" from "Status"
      - Verify "Status" has value "Draft"
      - Verify "status=[draft]" is visible
  - name: Ant Design's searchable Select takes an option
    tags: [antd-form]
    steps:
      - Go to /antd-form.html
      - Verify "Owner" is empty
      - Select "Grace Hopper" from "Owner"
      - Verify "Owner" has value "Grace Hopper"
      - Verify "owner=[grace hopper]" is visible
  - name: Ant Design's multiple Select takes two options
    tags: [antd-form]
    steps:
      - Go to /antd-form.html
      - Verify "Colours" is empty
      - Select "Red" from "Colours"
      - Select "Blue" from "Colours"
      - Verify "Colours" has value "Red, Blue"
      - Verify "colours=[red,blue]" is visible
  - name: Ant Design's multiple Select keeps an option that is selected twice
    tags: [antd-form]
    steps:
      - Go to /antd-form.html
      - Select "Blue" from "Colours"
      - Select "Blue" from "Colours"
      - Verify "Colours" has value "Blue"
      - Verify "colours=[blue]" is visible
  - name: Ant Design's Select with a virtual list takes an option
    tags: [antd-form]
    steps:
      - Go to /antd-form.html
      - Verify "Room" is empty
      - Select "Room 320" from "Room"
      - Verify "Room" has value "Room 320"
      - Verify "room=[320]" is visible
  - name: Ant Design's Cascader takes an option
    tags: [antd-form, timed]
    steps:
      - Go to /antd-form.html
      - Verify "Place" is empty
      - Select "Zhejiang / Hangzhou" from "Place"
      - Verify "Place" has value "Zhejiang / Hangzhou"
      - Verify "place=[zhejiang,hangzhou]" is visible
  - name: Ant Design's Radio.Group takes an option
    tags: [antd-form]
    steps:
      - Go to /antd-form.html
      - Select "Express" from "Delivery"
      - Verify "Delivery" has value "Express"
      - Verify "delivery=[express]" is visible
  - name: Ant Design's Radio.Group of buttons takes an option
    tags: [antd-form]
    steps:
      - Go to /antd-form.html
      - Select "Large" from "Size"
      - Verify "Size" has value "Large"
      - Verify "size=[large]" is visible
  - name: Ant Design's radio buttons are checked by their own labels
    tags: [antd-form]
    steps:
      - Go to /antd-form.html
      - Check "Express"
      - Select the "Large" radio button
      - Verify "Express" is checked
      - Verify "Large" is checked
      - Verify "Small" is not checked
      - Verify "delivery=[express]" is visible
      - Verify "size=[large]" is visible
  - name: Ant Design's Checkbox goes on and off
    tags: [antd-form]
    steps:
      - Go to /antd-form.html
      - Check "I accept the terms"
      - Verify "I accept the terms" is checked
      - Verify "terms=[true]" is visible
      - Uncheck "I accept the terms"
      - Verify "I accept the terms" is not checked
      - Verify "terms=[false]" is visible
  - name: Ant Design's Switch goes on and off
    tags: [antd-form, timed]
    steps:
      - Go to /antd-form.html
      - Check "Email alerts"
      - Verify "Email alerts" is checked
      - Verify "alerts=[true]" is visible
      - Uncheck "Email alerts"
      - Verify "Email alerts" is not checked
      - Verify "alerts=[false]" is visible
  - name: Ant Design's Slider is set
    tags: [antd-form]
    steps:
      - Go to /antd-form.html
      - Set "Volume" to 30
      - Verify "Volume" has value "30"
      - Verify "volume=[30]" is visible
  - name: Ant Design's Upload takes a file by its label
    tags: [antd-form]
    steps:
      - Go to /antd-form.html
      - Upload "data/contract.txt" to "Contract"
      - Verify "contract=[contract.txt]" is visible
  - name: Ant Design's Upload takes a file by its button
    tags: [antd-form]
    steps:
      - Go to /antd-form.html
      - Upload "data/contract.txt" to "Choose a file"
      - Verify "contract.txt" is visible
      - Verify "contract=[contract.txt]" is visible
  - name: Ant Design's Form asks for a required field
    tags: [antd-form, timed]
    steps:
      - Go to /antd-form.html
      - Verify "Place order" is disabled
      - Check "I accept the terms"
      - Click "Place order"
      - Verify "A customer is needed" is visible
      - Fill "Customer" with "Ada"
      - Verify "A customer is needed" is not visible
  - name: Ant Design's Form is filled in one step
    tags: [antd-form]
    steps:
      - Go to /antd-form.html
      - Fill form: Customer=Ada, Status=Paid, Delivery=Express, I accept the terms=yes
      - Submit form
      - Verify "placed=[true]" is visible
      - Verify "status=[paid]" is visible
      - Verify "delivery=[express]" is visible

  - name: Ant Design's Table has rows and cells under a fixed header
    tags: [antd-table]
    steps:
      - Go to /antd-table.html
      - Verify there are 8 rows
      - Verify the "Amount" cell in the row "Bob" is "$45"
      - Verify the "Status" cell in the row "Cleo" is "Paid"
      - Verify the "Amount" cell in the row "Hana" is "$95"
      - Verify the row "Cleo" contains "Paid"
      - Verify there are 8 "Delete" buttons
  - name: Ant Design's Table is filtered
    tags: [antd-table, timed]
    steps:
      - Go to /antd-table.html
      - Click the "filter" icon
      - Check "Paid"
      - Click "OK"
      - Verify there are 3 rows
      - Verify "Bob" is not visible
      - Verify "Finn" is visible
  - name: Ant Design's Table is sorted
    tags: [antd-table, timed]
    steps:
      - Go to /antd-table.html
      - Click "Amount"
      - Verify the first row contains "Dev"
  - name: Ant Design's empty Table has no rows
    tags: [antd-table]
    steps:
      - Go to /antd-table.html
      - Fill "Search clients" with "Zed"
      - Verify "No data" is visible
      - Verify there are 0 rows
  - name: Ant Design's Modal confirms a deletion
    tags: [antd-table, timed]
    steps:
      - Go to /antd-table.html
      - Click "Delete" in the row "Bob"
      - Verify "The invoice for Bob cannot be brought back" is visible
      - Click "Delete"
      - Verify "Delete this invoice?" is not visible
      - Verify "Bob" is not visible
      - Verify there are 7 rows
      - Verify "invoices=[7]" is visible
  - name: Ant Design's Modal is cancelled, for a row that is scrolled away
    tags: [antd-table]
    steps:
      - Go to /antd-table.html
      - Click "Delete" in the row "Hana"
      - Click "Cancel"
      - Verify "Delete this invoice?" is not visible
      - Verify there are 8 rows
  - name: Ant Design's message reports a success
    tags: [antd-table]
    steps:
      - Go to /antd-table.html
      - Click "Charge" in the row "Bob"
      - Verify "Charged" is visible
      - Verify "Payment failed" is not visible
      - Verify "payer=[Bob]" is visible
  - name: Ant Design's message is no error
    tags: [antd-table]
    steps:
      - Go to /antd-table.html
      - Click "Charge" in the row "Bob"
      - Verify "Payment failed" is not visible

  - name: MUI's DatePicker takes a date
    tags: [mui]
    steps:
      - Go to /mui.html
      - Verify "Departure" is empty
      - Fill "Departure" with "03/14/2031"
      - Verify "Departure" has value "03/14/2031"
      - Verify "departure=[2031-03-14]" is visible
  - name: MUI's DatePicker takes a date in place of another
    tags: [mui]
    steps:
      - Go to /mui.html
      - Verify "Return" has value "03/20/2031"
      - Fill "Return" with "12/01/2032"
      - Verify "Return" has value "12/01/2032"
      - Verify "return=[2032-12-01]" is visible
  - name: MUI's DatePicker takes a day from its calendar
    tags: [mui, timed]
    steps:
      - Go to /mui.html
      - Click "Choose date, selected date is Mar 20, 2031"
      - Click "27"
      - Verify "Return" has value "03/27/2031"
      - Verify "return=[2031-03-27]" is visible
  - name: MUI's Select takes an option
    tags: [mui, timed]
    steps:
      - Go to /mui.html
      - Verify "Cabin" is empty
      - Select "Economy" from "Cabin"
      - Verify "Cabin" has value "Economy"
      - Verify "cabin=[Economy]" is visible
  - name: MUI's Autocomplete takes an option
    tags: [mui, timed]
    steps:
      - Go to /mui.html
      - Verify "Destination" is empty
      - Select "York" from "Destination"
      - Verify "Destination" has value "York"
      - Verify "destination=[York]" is visible
  - name: MUI's Dialog has the button that is meant
    tags: [mui, timed]
    steps:
      - Go to /mui.html
      - Click "Rename"
      - Verify "Rename this trip" is visible
      - Fill "Trip name" with "Spring break"
      - Click "Save"
      - Verify "Rename this trip" is not visible
      - Verify "trip=[Spring break]" is visible
      - Verify "saved=[false]" is visible
  - name: MUI's Dialog closes on Escape
    tags: [mui]
    steps:
      - Go to /mui.html
      - Click "Rename"
      - Verify "Trip name" has value "Holiday"
      - Press Escape
      - Verify "Rename this trip" is not visible
      - Click "Save"
      - Verify "saved=[true]" is visible

  - name: react-select takes an option
    tags: [react-select, timed]
    steps:
      - Go to /react-select.html
      - Verify "Tea" is empty
      - Select "Green" from "Tea"
      - Verify "Tea" has value "Green"
      - Verify "tea=[green]" is visible
  - name: A multiple react-select takes two options
    tags: [react-select, timed]
    steps:
      - Go to /react-select.html
      - Verify "Extras" is empty
      - Select "Milk" from "Extras"
      - Select "Honey" from "Extras"
      - Verify "Extras" has value "Milk, Honey"
      - Verify "extras=[milk,honey]" is visible
  - name: A multiple react-select keeps an option that is selected twice
    tags: [react-select]
    steps:
      - Go to /react-select.html
      - Select "Honey" from "Extras"
      - Select "Honey" from "Extras"
      - Verify "Extras" has value "Honey"
      - Verify "extras=[honey]" is visible

  - name: Inputmask takes bare digits
    tags: [inputmask, timed]
    steps:
      - Go to /inputmask.html
      - Verify "Phone" is empty
      - Fill "Phone" with "2025550143"
      - Verify "Phone" has value "(202) 555-0143"
      - Verify "phone=[2025550143]" is visible
  - name: Inputmask takes a formatted number in place of another
    tags: [inputmask, timed]
    steps:
      - Go to /inputmask.html
      - Fill "Phone" with "3125550199"
      - Fill "Phone" with "(202) 555-0143"
      - Verify "Phone" has value "(202) 555-0143"
      - Verify "phone=[2025550143]" is visible
  - name: Inputmask is typed into and cleared
    tags: [inputmask, timed]
    steps:
      - Go to /inputmask.html
      - Type "2025550143" into "Phone" key by key
      - Verify "Phone" has value "(202) 555-0143"
      - Clear "Phone"
      - Verify "Phone" is empty
      - Verify "phone=[]" is visible

  - name: Quill takes text
    tags: [quill, timed]
    steps:
      - Go to /quill.html
      - Verify "Summary" is empty
      - Fill "Summary" with "Kettles are back in stock"
      - Verify "Summary" has value "Kettles are back in stock"
      - Verify "summary=[Kettles are back in stock]" is visible
  - name: Quill takes text in place of other text, and is cleared
    tags: [quill, timed]
    steps:
      - Go to /quill.html
      - Fill "Summary" with "Kettles are back in stock"
      - Fill "Summary" with "Sold out"
      - Verify "summary=[Sold out]" is visible
      - Clear "Summary"
      - Verify "Summary" is empty
      - Verify "summary=[]" is visible
  - name: Quill makes a selection bold
    tags: [quill, timed]
    steps:
      - Go to /quill.html
      - Fill "Summary" with "Kettles are back in stock"
      - Press Control+A
      - Click "Bold"
      - Verify "strong=[Kettles are back in stock]" is visible

  - name: Monaco takes code with brackets in place of its own
    tags: [monaco]
    steps:
      - Go to /monaco.html
      - Verify "Script" has value 'print("hello")'
      - Fill "Script" with "total = sum([1, 2])"
      - Verify "Script" has value "total = sum([1, 2])"
      - Verify "script=[total = sum([1, 2])]" is visible
  - name: Monaco does not close a bracket that was left open
    tags: [monaco]
    steps:
      - Go to /monaco.html
      - Fill "Script" with "run("
      - Verify "Script" has value "run("
      - Verify "length=[4]" is visible
  - name: Monaco is cleared
    tags: [monaco]
    steps:
      - Go to /monaco.html
      - Clear "Script"
      - Verify "Script" is empty
      - Verify "length=[0]" is visible

  - name: AG Grid has rows and cells across its pinned columns
    tags: [ag-grid]
    steps:
      - Go to /ag-grid.html
      - Verify there are 5 rows
      - Verify the "Price" cell in the row "Kettle" is "$19"
      - Verify the "Stock" cell in the row "Teapot" is "19"
      - Verify the row "Mug" contains "$7"
  - name: AG Grid has a button in a pinned column
    tags: [ag-grid, timed]
    steps:
      - Go to /ag-grid.html
      - Click "Remove" in the row "Mug"
      - Verify "removed=[Mug]" is visible
      - Verify there are 4 rows
  - name: AG Grid selects a row
    tags: [ag-grid]
    steps:
      - Go to /ag-grid.html
      - Check the checkbox in the row "Teapot"
      - Verify "ticked=[Teapot]" is visible
  - name: AG Grid is searched
    tags: [ag-grid, timed]
    steps:
      - Go to /ag-grid.html
      - Fill "Search" with "tra"
      - Verify there are 2 rows
      - Verify "Kettle" is not visible
  - name: AG Grid is sorted
    tags: [ag-grid]
    steps:
      - Go to /ag-grid.html
      - Click "Price"
      - Verify the first row contains "Strainer"
  - name: AG Grid edits a cell
    tags: [ag-grid, timed]
    steps:
      - Go to /ag-grid.html
      - Double-click "40" in the row "Mug"
      - Press Control+A
      - Type "55"
      - Press Enter
      - Verify the "Stock" cell in the row "Mug" is "55"
      - Verify "edited=[Mug 55]" is visible
  - name: AG Grid is scrolled to a row that it has not drawn
    tags: [ag-grid]
    steps:
      - Go to /ag-grid.html?long
      - Scroll to "Part 250"
      - Verify the "Price" cell in the row "Part 250" is "$350"
      - Click "Remove" in the row "Part 250"
      - Verify "removed=[Part 250]" is visible

  - name: dnd-kit moves a card to another column
    tags: [dnd-kit, timed]
    steps:
      - Go to /dnd-kit.html
      - Drag "Book a room" to "Done"
      - Verify "finished=[Book a room]" is visible
  - name: dnd-kit sorts a list downwards and upwards
    tags: [dnd-kit]
    steps:
      - Go to /dnd-kit.html
      - Drag "Plan" to "Test"
      - Verify "stages=[Build,Test,Plan,Ship]" is visible
      - Drag "Ship" to "Build"
      - Verify "stages=[Ship,Build,Test,Plan]" is visible
