#include <gnutls/x509.h>
