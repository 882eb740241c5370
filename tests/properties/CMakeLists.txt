add_suite(properties stridecheck::properties stridecheck::script stridecheck::engine_backend
          stridecheck::libtorch_backend)
