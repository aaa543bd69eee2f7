retake_module(baseline .
  PUBLIC retake_flow
  PRIVATE retake_diff retake_elements retake_report pugixml::pugixml)
