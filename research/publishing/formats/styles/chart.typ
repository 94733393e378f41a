#set page(width: 16cm, height: auto, margin: 2pt)
#image(bytes(json(bytes(sys.inputs.data))), format: "svg", width: 100%)
