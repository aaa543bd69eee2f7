retake_module(http . PUBLIC retake_report PRIVATE retake_check Boost::json Boost::url OpenSSL::SSL)
# Beast waits on sockets here, and optimising it would triple its build time.
set_source_files_properties(connection.cc PROPERTIES COMPILE_OPTIONS -O0)
