# Defines strided::cblas if a CBLAS and its header are found. Installed beside the package's
# config file, since whoever links the static engine must find the library again.
find_library(STRIDED_CBLAS_LIBRARY NAMES openblas cblas DOC "The CBLAS that matmul calls")
find_path(STRIDED_CBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas DOC "The folder of cblas.h")
mark_as_advanced(STRIDED_CBLAS_LIBRARY STRIDED_CBLAS_INCLUDE_DIR)

if(STRIDED_CBLAS_LIBRARY AND STRIDED_CBLAS_INCLUDE_DIR AND NOT TARGET strided::cblas)
  add_library(strided::cblas UNKNOWN IMPORTED)
  set_target_properties(
    strided::cblas PROPERTIES IMPORTED_LOCATION ${STRIDED_CBLAS_LIBRARY}
                              INTERFACE_INCLUDE_DIRECTORIES ${STRIDED_CBLAS_INCLUDE_DIR})
endif()
