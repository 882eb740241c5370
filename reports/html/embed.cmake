# cmake -DOUTPUT=FILE -P embed.cmake writes a source file that holds each page, so that the program
# needs no folder of assets.
set(folder ${CMAKE_CURRENT_LIST_DIR})
file(READ ${folder}/page.html template)
file(READ ${folder}/page.css STYLE)
file(READ ${folder}/dom.js dom)
file(READ ${folder}/memory_map.js memory_map)

# page(CONSTANT BODY SCRIPT...) adds a page's definition to `source`.
function(page constant body)
  file(READ ${folder}/${body} BODY)
  set(SCRIPT "${dom}${memory_map}")
  foreach(script IN LISTS ARGN)
    file(READ ${folder}/${script} text)
    string(APPEND SCRIPT "${text}")
  endforeach()
  string(CONFIGURE "${template}" text @ONLY)
  set(source "${source}const std::string_view stridecheck::${constant} = R\"page(${text})page\";\n"
      PARENT_SCOPE)
endfunction()

set(source "#include \"reports/html/assets.hpp\"\n")
page(kReportPage report.html difference.js findings.js matrix.js report.js)
page(kExplainPage explain.html explain.js)
file(WRITE ${OUTPUT} "${source}")
